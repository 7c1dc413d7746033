"""Error against fitting time on ml-1m, ours beside the peers in one run. Draws docs/images/accuracy.png."""

import sys
from pathlib import Path

import numpy as np
import peers
from harness import report
from matplotlib.figure import Figure

sys.path.append(str(Path(__file__).parent.parent))
from testkit import exam, exam_adapter

RIVALS = {
    "Movie Night": exam_adapter.fit,
    "myFM, Gibbs": peers.myfm_gibbs,
    "Surprise SVD, tuned": peers.surprise_svd_tuned,
    "Surprise SVD": peers.surprise_svd,
    "Surprise baseline": peers.surprise_baseline,
}


def draw(results, path):
    figure = Figure(figsize=(6.4, 3.8), dpi=130, layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        point = result["fit_seconds"], result["warm_rmse"]
        axes.scatter(*point, s=60, color="#c77700" if name == "Movie Night" else "#5b6770")
        axes.annotate(name, point, xytext=(0, 8), textcoords="offset points", ha="center")
    axes.set(
        xscale="log", xlabel="Seconds to fit", ylabel="RMSE on hidden ratings", title="ml-1m: lower left is better"
    )
    axes.margins(0.18)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


def main():
    ratings, catalog = exam.load("ml-1m")
    results = {name: exam.warm(fit, ratings, catalog, np.random.default_rng(0)) for name, fit in RIVALS.items()}
    report(results)
    draw(results, Path(__file__).parent.parent / "docs/images/accuracy.png")


if __name__ == "__main__":
    main()
