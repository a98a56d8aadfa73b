PYTHON ?= python3
BIN := .venv/bin
CONFIGS := $(basename $(notdir $(wildcard configs/*.yaml)))

.PHONY: demo test lint check-reference reproduce bench

demo: .venv/has-package
	$(BIN)/trkm-bench run configs/quick.yaml

test: .venv/has-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

check-reference: .venv/has-package
	PATH="$(CURDIR)/$(BIN):$$PATH" bash .ci/check-reference

# Status 1 means that some data could not be had or a cell failed. The tables then say so.
# A reference keeps its rows and one page of tables. `trkm-bench report` rebuilds the other tables from them.
reproduce: .venv/has-package
	for name in $(CONFIGS); do \
		run=results/reproduced/$$name kept=results/reference/$$name; \
		$(BIN)/trkm-bench run configs/$$name.yaml --fresh --out $$run || test $$? = 1 || exit; \
		test -f $$run/tables/all.md && rm -rf $$kept && mkdir $$kept || exit; \
		cp $$run/run.json $$run/*.csv $$kept && cp $$run/tables/all.md $$kept/README.md || exit; \
	done

bench: .venv/has-dev .venv/has-bench
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-package: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c constraints.txt -e .
	touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c constraints.txt -e ".[$*]"
	touch $@ .venv/has-package
