PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
FEWER_PAGE_FAULTS := glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x20000000
export PATH := $(PATH):$(CURDIR)/$(VENV)/redis/bin:$(CURDIR)/$(VENV)/checkers/bin

.PHONY: run test test-fast lint format benchmark benchmark-jobs benchmark-audit benchmark-guard
.PHONY: benchmark-fairness benchmark-gateway rehearse gpu chaos check-images check-litellm
.PHONY: benchmark-inbox benchmark-steps install redis chromium checkers compiler

run: $(VENV)/serving redis  ## Serve on http://127.0.0.1:8000. Pass flags as ARGS="--port 9000".
	@exec $(BIN)/driftglass up $(ARGS)

test: install  ## Every check. Pass pytest's flags as ARGS="-k drift".
	@# Linting takes one core, and the installs, which share apt's lock, take the other.
	@$(MAKE) lint & $(MAKE) redis chromium checkers compiler && wait $$!
	@# Job workers lower their own priority, and would starve beside tests far above them.
	OMP_NUM_THREADS=1 GLIBC_TUNABLES=$(FEWER_PAGE_FAULTS) \
		nice -n 18 $(BIN)/pytest -n 2 --dist=loadfile --no-loadscope-reorder $(ARGS)

test-fast: install redis compiler  ## The tests that need no running stack, but for the slowest.
	OMP_NUM_THREADS=1 GLIBC_TUNABLES=$(FEWER_PAGE_FAULTS) \
		$(BIN)/pytest -n 2 --dist=loadfile -m "not slow and not images and not litellm" $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

benchmark: install redis compiler $(if $(filter --quick,$(ARGS)),,$(VENV)/peers/installed)
	$(BIN)/python -m benchmarks.serving $(ARGS)

rehearse: install  ## The production profiles' peak GPU memory, with no GPU and no weights.
	$(BIN)/python -m benchmarks.rehearsal $(ARGS)

gpu: install  ## The GPU's tests, rehearsal and benchmark. They need no download, Redis or Celery.
	$(BIN)/python -m benchmarks.gpu $(ARGS)

benchmark-steps: install compiler
	$(BIN)/python -m benchmarks.steps $(ARGS)

benchmark-jobs: install
	$(BIN)/python -m benchmarks.jobs $(ARGS)

benchmark-audit: install
	$(BIN)/python -m benchmarks.audit $(ARGS)

benchmark-guard: install
	$(BIN)/python -m benchmarks.guard $(ARGS)

benchmark-gateway: install redis
	$(BIN)/python -m benchmarks.gateway $(ARGS)

benchmark-fairness: install redis compiler
	$(BIN)/python -m benchmarks.fairness $(ARGS)

benchmark-inbox: install redis
	$(BIN)/python -m benchmarks.inbox $(ARGS)

chaos: install redis compiler
	$(BIN)/python -m benchmarks.chaos $(ARGS)

check-images: install redis  ## The Dockerfile's steps, with no Docker. It downloads torch again.
	$(BIN)/pytest -m images $(ARGS)

check-litellm: install redis $(VENV)/litellm/installed  ## The docs' config, in a real proxy.
	$(BIN)/pytest -m litellm $(ARGS)

install: $(VENV)/installed

$(VENV)/litellm/installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install 'litellm[proxy]==1.108.22'
	@touch $@

$(VENV)/serving: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or \
		sys.exit("Driftglass needs Python 3.11 or later. Try: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-compile --constraint constraints.txt --editable '.[all]'
	@# pip would compile on one core. A few files are for a later Python, and fail.
	@$(BIN)/python -W ignore -m compileall -qq -j0 $(VENV)/lib || true
	@touch $@

$(VENV)/installed: $(VENV)/serving
	$(BIN)/pip install --constraint constraints.txt --editable '.[all,dev]'
	@touch $@

$(VENV)/peers/installed: benchmarks/install-peers.sh | install
	@benchmarks/install-peers.sh $(PYTHON) $(@D)
	@touch $@

redis: $(VENV)/serving
	@deploy/install-redis.sh $(VENV)/redis

chromium: install
	@deploy/install-chromium.sh $(BIN)/playwright

checkers: install
	@deploy/install-checkers.sh $(VENV)/checkers

compiler:
	@deploy/install-compiler.sh
