from benchmarks.soak import soak


def test_a_short_soak_gives_no_wrong_answer_no_hang_and_no_growth():
    figures, faults = soak(200, seed=1)
    assert faults == [], figures
    assert figures["kills"]
    assert figures["outcomes"]["right"] > 130
