# make all      set up, reproduce the exercise, and write out/exercise/report.html
# make survey   a demo survey from seismic and well to maps, in out/survey/report.html
# make test     set up and run the tests
# make part2a   one part; part1 to part4 make a whole chapter. DATA=folder uses other files.
# make lint, make bench, make accuracy, make pictures

PYTHON ?= python3
VENV ?= .venv
DATA ?= data
OUT ?= out

BIN := $(VENV)/bin
SEISINV := $(BIN)/seisinv
MAKEFLAGS += --jobs=$(shell getconf _NPROCESSORS_ONLN) $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)

# Each run of the exercise: its command and traces. Its config is configs/parts/NAME.yaml.
part1b := simulate
part1c := posterior seis00
part1d := simulate seis00
part1e := check seis00
part2a := zones seis00 seis01 seis02
part2b := zones seis01 seis02
part2c := decide seis01 seis02
part3a := zones seis01
part3b := scale seis01 seis02
part3b-11-30 := scale seis01 seis02
part3c := zones seis01
part3c-11-30 := zones seis01
part3c-no-zone := zones seis02
part4a := svd
part4b := svd seis00
RUNS := $(sort $(basename $(notdir $(wildcard configs/parts/*.yaml))))
PARTS := part1 part2 part3 part4 part1a part4c $(RUNS)

# A goal stands for the runs whose names begin with it. 1(a) and 4(c) have no run of their own.
GOALS := $(patsubst all,part,$(or $(MAKECMDGOALS),all))
GOALS := $(patsubst part1a,part1b,$(patsubst part4c,part4b,$(GOALS)))
WANTED := $(filter $(addsuffix %,$(GOALS)),$(RUNS))
arguments = $(firstword $($1)) $(foreach trace,$(wordlist 2,9,$($1)),"$(DATA)/$(trace).txt") \
	--operator "$(DATA)/A.txt" -c configs/parts/$1.yaml -o "$(OUT)/exercise/$1"

.PHONY: all setup survey test lint bench accuracy pictures wanted-runs first-runs later-runs $(PARTS)

all: wanted-runs
	$(SEISINV) report "$(OUT)/exercise"

$(PARTS): wanted-runs

# Two processes share the runs, since loading the libraries takes longer than any one of them.
wanted-runs: first-runs later-runs
first-runs: CHAPTERS := part1% part2%
later-runs: CHAPTERS := part3% part4%
first-runs later-runs: setup
	@$(BIN)/python -m seisinv.cli.batch \
		$(foreach run,$(filter $(CHAPTERS),$(WANTED)),$(call arguments,$(run)) --then)

SURVEY := $(OUT)/survey
SEISMIC := "$(SURVEY)/data/survey.sgy"
survey: setup
	@$(BIN)/python -m seisinv.cli.batch synth -o "$(SURVEY)/data" --then \
		calibrate $(SEISMIC) -c "$(SURVEY)/data/survey.yaml" -o "$(SURVEY)/calibrate" --then \
		$(foreach command,zones decide prospect,$(command) $(SEISMIC) \
			-c "$(SURVEY)/calibrate/config.yaml" -o "$(SURVEY)/$(command)" --then) \
		report "$(SURVEY)" --title "The channel sand of the demo survey"

test: $(VENV)/with-tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --dist worksteal

lint: $(VENV)/with-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/with-peers
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.released
	$(BIN)/python -m benchmarks.wide

accuracy: $(VENV)/with-peers
	for study in surveys beds net contacts prospects depths ties lone_well angles accuracy; do $(BIN)/python -m benchmarks.$$study || exit; done

pictures: setup
	$(BIN)/python -m docs.pictures

setup: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q seisinv
	touch $@

$(VENV)/with-tools: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[test,lint]"
	touch $@

$(VENV)/with-peers: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	touch $@
