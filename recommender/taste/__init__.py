"""The taste model: Bayesian matrix factorisation that is useful from a handful of ratings.

    stars = mean + person's bias + film's bias + person's factors · film's factors + noise

`fit` learns films from reference ratings. A `Circle` is one group of friends on top of that, and a
`Taste` is one person in it. docs/taste.md has the equations and an example.
"""

from recommender.taste.circle import Circle
from recommender.taste.model import Prior, TasteModel, WithoutReference
from recommender.taste.person import Taste
from recommender.taste.training import fit

__all__ = ["Circle", "Prior", "Taste", "TasteModel", "WithoutReference", "fit"]
