import pytest

from support import answer, bassette, refusal


def test_de_moivres_examples():
    assert answer("loss", 25, 2)["loss"] == answer("loss", "--stock", 26, 2)["loss"] == "1/600"
    assert "4/63" in bassette("loss", 7, 2, "--face", "2/3").stdout


def test_simulation_is_the_same_on_any_threads():
    one, two = (answer("simulate", 7, 2, "--deals", 10**6, "--threads", t) for t in (1, 2))
    assert one == two
    assert abs(one["estimate"] - 1 / 42) < 4 * one["std_error"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("loss 26 2", "odd"),
        ("loss -3 2", "N = -3"),
        ("loss 51 1", "K = 1"),
        ("loss 7", "Give N and K"),
        ("loss --stock 25 2", "even"),
        ("loss 7 2 --face 1/0", "--face"),
        ("loss 7 2 --game whist", "whist"),
        ("simulate 7 2 --deals 0", "deals"),
        ("simulate 7 2 --seed -1", "seed"),
        ("simulate 7 2 --threads 0", "threads"),
    ],
)
def test_bad_input(arguments, cause):
    assert cause in refusal(*arguments.split())
