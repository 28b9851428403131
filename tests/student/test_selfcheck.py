from collections import Counter, namedtuple
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpcourse.selfcheck import CheckFailed, case, check, plain
from nlpcourse.selfcheck.compare import difference

atoms = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions()
keys = atoms | st.tuples(atoms, atoms)
values = st.recursive(
    keys | st.floats(allow_nan=False) | st.sets(keys),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(keys, inner),
    max_leaves=8,
)


def notebook(source):
    names = {"__name__": "__main__"}
    exec(f"from nlpcourse.selfcheck import *\n{source}", names)
    return names


def failure(names, source):
    with pytest.raises(CheckFailed) as caught:
        exec(source, names)
    return str(caught.value)


@given(values)
def test_plain_data_survives_the_trip(value):
    copy = plain.copy(value)
    assert (copy, type(copy)) == (value, type(value))
    assert difference(value, copy) is None


def test_subclasses_and_arrays_become_plain():
    point = namedtuple("Point", "x y")(np.float32(0.5), np.int64(2))
    assert repr(plain.copy([Counter("aa"), point])) == "[{'a': 2}, (0.5, 2)]"
    matrix = np.arange(6, dtype=np.float32).reshape(2, 3).T
    np.testing.assert_array_equal(plain.copy(matrix), matrix, strict=True)


@pytest.mark.parametrize(
    ("expected", "got", "found"),
    [
        (Fraction(1, 3), 0.33333334, None),
        ([(1, 2)], np.array([[1, 2]]), None),
        (10**9, 10**9 + 1, "result is 1000000001, and should be 1000000000"),
        (1.0, float("nan"), "result is nan, and should be 1.0"),
        (1.0, 10**400, "result is 1000"),
        (1e-8, 0.0, "result is 0.0"),
        (["a", "b"], "ab", "result is 'ab'"),
        ({"a": [1, 2]}, {"a": [1]}, "result['a'] has length 1, and should have length 2"),
        ({}, {"a": 0}, "result should not have the key 'a'"),
        (np.zeros(2), np.zeros((2, 1)), "result has shape (2, 1), and should have shape (2,)"),
    ],
)
def test_differences_are_located(expected, got, found):
    result = difference(expected, got)
    assert result is None if found is None else result.startswith(found)


def test_the_smallest_failing_case_is_shown():
    message = failure(
        notebook("def f(x): return 0"), "check(f, case('long', gives=4), case('a', gives=1))"
    )
    assert message == "✗ f('a')\n  expected: 1\n  returned: 0"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "Is a return missing"),
        ("raise NotImplementedError()", "not written yet"),
        ("return x[5]", "IndexError: list index out of range\n  in f"),
        ("return (item for item in x)", "a generator object"),
        ("x.append(x); return x", "nested more than 50 deep"),
        ("x.clear(); return [1]", "changed its arguments"),
        ("return type('Yes', (list,), {'__eq__': lambda *_: True})()", "returned: []"),
        ("from nlpcourse import bpe; bpe.train('ab', 1); return x", "earns 0"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_failures_are_explained(body, message):
    assert message in failure(notebook(f"def f(x): {body}"), "check(f, case([1], gives=[1]))")


def test_a_function_that_hangs_is_not_called_again_until_it_is_redefined():
    names = notebook(
        "def f():\n    while True:\n        try: 1 / 0\n        except Exception: pass"
    )
    test = "check(f, case(gives=1), cpu_seconds=0.1)"
    assert "time limit of 0.1 s" in failure(names, test)
    assert "not called again" in failure(names, test)
    exec(f"def f(): return 1\n{test}", names)


def test_one_bug_costs_points_once():
    names = notebook("def double(x): return x\ndef quadruple(x): return double(double(x))")
    failure(names, "check(double, case(1, gives=2))")
    later = "check(quadruple, case(1, gives=4))"
    exec("def unrelated(): return 0", names)
    assert "also fails" not in failure(names, "check(unrelated, case(gives=1))")
    assert "also fails: mend double first" in failure(names, later)
    exec(f"carry_forward(double=lambda x: 2 * x)\n{later}", names)
    assert names["double"](1) == 1
    failure(names, "check(double, case(1, gives=2))")


def test_a_right_version_serves_a_caller_that_expects_a_counter():
    names = notebook("def count(text): return None\ndef zs(text): return count(text)['z']")
    failure(names, "check(count, case('a', gives={'a': 1}))")
    exec("carry_forward(count=lambda text: {'a': 1})\ncheck(zs, case('a', gives=0))", names)


@pytest.mark.parametrize(
    "wrapping", ["", "import functools\n@functools.cache\n", "@(lambda f: lambda: f())\n"]
)
def test_a_function_is_not_blamed_once_its_helper_is_mended(wrapping):
    names = notebook(f"def helper():\n    while True: pass\n{wrapping}def f(): return helper()")
    test = "check(f, case(gives=1), cpu_seconds=0.1)"
    assert "time limit" in failure(names, test)
    exec("def unrelated(): pass", names)
    assert "not called again" in failure(names, test)
    exec(f"def helper(): return 1\n{test}\ndef g(): return f() + 1", names)
    assert "also fails" not in failure(names, "check(g, case(gives=0))")


@pytest.mark.parametrize(
    "printing", ["print('still going')", "print('.', end='', file=sys.stderr)"]
)
def test_a_loop_that_prints_does_not_bury_the_message(printing, capsys):
    names = notebook(f"import sys\ndef f():\n    while True: {printing}")
    assert "time limit" in failure(names, "check(f, case(gives=1), cpu_seconds=0.1)")
    printed = "".join(capsys.readouterr())
    assert printed.count("\n") < 50 and len(printed) < 5000 and "not shown" in printed


def test_a_helper_that_returns_another_container_is_pointed_at():
    names = notebook("def pair(): return [1, 2]\ndef f(): return {pair(): 0}")
    exec("check(pair, case(gives=(1, 2)))", names)
    later = "check(f, case(gives={(1, 2): 0}))"
    assert "pair, which returns a list where the task has a tuple" in failure(names, later)
    exec(f"carry_forward(pair=lambda: (1, 2))\n{later}", names)


def test_a_right_version_excuses_no_misuse_of_a_right_helper():
    names = notebook("def double(x): return x + x\ndef f(): return double('2')")
    exec("carry_forward(double=lambda x: 2 * int(x))\ncheck(double, case(1, gives=2))", names)
    assert "Look at yours, and at how you call it" in failure(names, "check(f, case(gives=4))")


def test_two_tasks_cannot_pass_by_calling_each_other():
    names = notebook("def f(x): return g(x)\ndef g(x): return x\ncarry_forward(g=lambda x: 1)")
    failure(names, "check(f, case(0, gives=1))")


@pytest.mark.parametrize(
    "body",
    [
        "return bpe.train('ab', 1) and 1",
        "try: bpe.train('ab', 1)\n    except Exception: return 1",
        "import threading; t = threading.Thread(target=lambda: quiet(bpe)); t.start(); t.join()",
        "import sys; sys.setprofile(None); return bpe.train('ab', 1) and 1",
    ],
)
def test_the_ban_is_the_homeworks_own(body):
    source = f"""
from nlpcourse import bpe
def quiet(bpe):
    try: bpe.train('ab', 1)
    except Exception: pass
def f():
    {body}
    return 1"""
    assert "earns 0" in failure(notebook(source), "check(f, case(gives=1))")
    exec("ban()\ncheck(f, case(gives=1))", notebook(source))


def test_a_homework_can_ban_any_package_and_constants_stay_free():
    names = notebook("def f():\n    from nlpcourse.ngram import EOS\n    return EOS")
    exec("check(f, case(gives='</s>'))\nimport statistics\nban('statistics')", names)
    exec("def g(): return statistics.mean([1])", names)
    assert "work to statistics" in failure(names, "check(g, case(gives=1))")


def test_a_check_cannot_be_empty():
    with pytest.raises(ValueError, match="at least one case"):
        check(len)
    with pytest.raises(ValueError, match="either gives"):
        case(1)
