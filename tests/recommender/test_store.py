import pytest

from recommender import History, Ratings, Svd, store

RATINGS = Ratings.of({1: {1: 5, 2: 1}, 2: {1: 2, 2: 4, 3: 3}, 3: {1: 4, 3: 5}})


def test_a_loaded_model_answers_like_the_saved_one(tmp_path):
    model, history = Svd.fit(RATINGS), History.of({1: 5})
    store.save(model, tmp_path / "m")
    assert (
        store.load(Svd, tmp_path / "m").estimate(history, [2, 3]).tolist() == model.estimate(history, [2, 3]).tolist()
    )


@pytest.mark.parametrize("damage", [lambda data: data[:-1] + bytes([data[-1] ^ 1]), lambda data: data[:20], None])
@pytest.mark.parametrize("name", ["model.components.npy", "manifest.json"])
def test_damage_is_noticed(tmp_path, name, damage):
    store.save(Svd.fit(RATINGS), tmp_path / "m")
    path = tmp_path / "m" / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(store.DamagedModel):
        store.load(Svd, tmp_path / "m")
