"""What the operator sets in the environment or in `.env`."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from dotenv import dotenv_values


@dataclass(frozen=True)
class Settings:
    data: Path = Path("data")
    token: str = field(default="", repr=False)
    movielens: str = "ml-latest-small"
    movielens_url: str = "https://files.grouplens.org/datasets/movielens"

    @classmethod
    def from_environment(cls) -> Self:
        """The environment wins over the working folder's `.env`. An empty value counts as unset."""
        found = [*dotenv_values(".env", encoding="utf-8-sig").items(), *os.environ.items()]
        env = {name: value.strip() for name, value in found if value and value.strip()}
        return cls(
            data=Path(env.get("MOVIENIGHT_DATA", cls.data)).expanduser().resolve(),
            token=env.get("DISCORD_TOKEN", cls.token),
            movielens=env.get("MOVIELENS", cls.movielens),
            movielens_url=env.get("MOVIELENS_URL", cls.movielens_url).rstrip("/"),
        )

    @property
    def database(self) -> Path:
        return self.data / "movienight.db"

    @property
    def wants_movielens(self) -> bool:
        return self.movielens.lower() != "none"
