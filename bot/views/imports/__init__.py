"""An import from start to finish: `start`, `questions`, `preview`, `corrections`, `results`, `names` and `feed`."""
