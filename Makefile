PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)
RUN := $(UV) run --frozen --python $(PYTHON)

.PHONY: run test test-slow test-postgres check bench messages pictures

# Options go in ARGS, for example: make run ARGS="--port 9000"
run: $(UV)
	@$(RUN) --no-dev crackvault serve $(ARGS)

SLOW_IN_A_BROWSER := accessibility faults pad printing tab_rule
SLOW := $(SLOW_IN_A_BROWSER:%=tests/browser/test_%.py) tests/faults tests/hosting
PYTEST := $(RUN) pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test: $(UV)
	$(PYTEST) $(addprefix --ignore=,$(SLOW)) $(ARGS)

test-slow: $(UV)
	$(PYTEST) $(SLOW) $(ARGS)

# These are slow, or would do just what they do in `make test`.
NOT_REPEATED := tests/browser tests/vault/engine tests/accounts/rosters
test-postgres:
	TEST_ON_POSTGRES=1 $(MAKE) test ARGS="$(addprefix --ignore=,$(NOT_REPEATED)) $(ARGS)"

# mypy loads the settings, which would otherwise create the real data folder.
check: export CRACKVAULT_DATA_DIR := $(CURDIR)/.mypy_cache/data
check: $(UV)
	$(UV) lock --check --python $(PYTHON)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

bench: $(UV)
	$(RUN) python -m tests.bench $(ARGS)

# Needs gettext. The compiled catalogues are committed, so that running the game does not.
messages: export CRACKVAULT_DATA_DIR := $(CURDIR)/.mypy_cache/data
messages: $(UV)
	$(RUN) crackvault makemessages --all --add-location file --no-obsolete --no-wrap --ignore tests
	$(RUN) crackvault compilemessages --ignore ".*"

pictures: $(UV)
	$(RUN) python -m tests.pictures

.uv/bin/uv:
	@echo "Fetching uv, which installs the locked dependencies..."
	@$(PYTHON) -m venv .uv
	@.uv/bin/python -m pip install --quiet --disable-pip-version-check uv
