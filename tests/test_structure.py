import inspect
from dataclasses import fields
from pathlib import Path

import pytest
from importlinter.cli import lint_imports

import lexshift
from lexshift.execution.versions import _imported
from lexshift.methods.registry import METHODS
from lexshift.settings import methods, options


def test_imports_run_one_way():
    assert lint_imports(str(Path(__file__).parents[1] / "pyproject.toml"), no_cache=True) == 0


@pytest.mark.parametrize("call", ["inspect", "train", "stability", "index", "timeline", "compare"])
def test_the_typed_keywords_are_the_settings(call):
    settings = {item.name for group in vars(options)[call.upper()] for item in fields(group)}
    declared = set(inspect.signature(getattr(lexshift, call)).parameters) & settings
    rest = set(vars(options)[f"{call.title()}Keywords"].__annotations__)
    refused = {"compare": {"every"}, "timeline": {"by", "groups", "method"}}.get(call, set())
    assert not declared & rest and declared | rest == settings - refused


def test_every_public_name_loads_and_results_compare(periods):
    assert all(getattr(lexshift, name) for name in lexshift.__all__)
    small = {"quiet": True, "dim": 8, "epochs": 1}
    for call in (
        lambda corpus: lexshift.train(corpus, **small),
        lambda corpus: lexshift.index(corpus, **small),
        lambda corpus: lexshift.inspect(corpus, quiet=True),
    ):
        first = call(periods[0])
        assert first == call(periods[0]) and first != call(periods[1]) and first != 1
        assert type(first).__name__ in lexshift.__all__


def test_every_method_is_registered():
    assert tuple(METHODS) == methods.METHODS


def test_a_model_depends_on_the_trainer_and_on_no_reader():
    for module in ("embeddings.training_job", "corpus.encoding"):
        files = _imported(f"lexshift.{module}", set())
        assert not any("readers" in path.parts for path in files)
        assert ("tile.py" in {path.name for path in files}) == ("training" in module)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Give --block-by, or --method ort-bin.", "Give block_by=, or method='ort-bin'."),
        ("--min-count is 0. Use --no-text.", "min_count= is 0. Use no_text=True."),
        ("Choose another -o, or pass --overwrite.", "Choose another path, or pass overwrite=True."),
        ("a--b.txt and x/--dim have '--dim'", "a--b.txt and x/--dim have '--dim'"),
    ],
)
def test_errors_in_python_name_keywords(written, shown):
    error = lexshift.LexshiftError(written)
    assert (str(error), error.for_command_line()) == (shown, written)
