from hypothesis import strategies as st


def codes(rules):
    return st.sampled_from(rules.codes)


def guesses(rules):
    return st.tuples(*[st.sampled_from(rules.gems)] * rules.slots)
