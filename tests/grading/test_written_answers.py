from course_utils.teach.grading import inert


def test_prices_stay_as_typed_beside_maths():
    page = inert.markdown(r"It falls from $10.90 to $5.58, so $\beta_1$ is $2 \times 3$.")
    assert "It falls from $10.90 to $5.58, so <math" in page
    assert page.count("<math") == 2
