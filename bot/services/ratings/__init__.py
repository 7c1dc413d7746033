"""Use cases for what a member says about films: ratings, reviews, marks and the quiz."""
