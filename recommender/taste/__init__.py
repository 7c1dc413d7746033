"""The taste model: Bayesian matrix factorisation that is useful from a handful of ratings.

    stars = mean + person's bias + film's bias + person's factors · film's factors + noise

`fit` learns films from reference ratings. A `Circle` is one group of friends on top of that, and a
`Taste` is one person in it. docs/taste.md has the equations and an example.

Start with beliefs.py, which has the one update and the layout of its arrays. Then read model.py, placement.py,
circle.py and person.py. Lists are made by likes.py, habits.py, signals.py, seen.py, ranking.py and diversity.py, in
that order. training.py is needed only to change the fit.

Shapes are written with these words:

    size      the length of a person's or a film's vector: its factors, then its bias
    packed    size × (size + 1) / 2: a symmetric size × size matrix, stored as its lower triangle
    n         however many people, or films, are being worked on
    features  the number of inputs to a regression, such as the summary of which films a person rated
    films     the length of the argument of that name, if there is one; likewise for other arguments

`size` depends on the prior, so read it from an array. Ids, such as `films: Ids`, are always one-dimensional.
"""

from recommender.taste.circle import Circle
from recommender.taste.model import Prior, TasteModel, WithoutReference
from recommender.taste.person import Taste
from recommender.taste.training import fit

__all__ = ["Circle", "Prior", "Taste", "TasteModel", "WithoutReference", "fit"]
