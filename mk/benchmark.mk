# `make benchmark` runs every benchmark in tests/benchmarks/, one after another. They need a quiet
# machine, and about an hour. BENCHMARK_FLAGS is for running one by itself, as in
#     make benchmark-gate BENCHMARK_FLAGS='--trials 20'

BENCHMARKS := speed size scale scenes digests compare diagnose catalogue gate drivers comparison \
              shader-test shader-test-verdicts applications application-overhead traces

# The binary to measure, which may be another version.
GLASSAY ?= $(abspath $(BUILD))/glassay

# Where `npm install odiff-bin pixelmatch pngjs` has put the peers.
PEERS ?= $(BUILD)/peers/node_modules
compare_FLAGS = --odiff $(firstword $(wildcard $(PEERS)/@odiff/*/odiff))
comparison_FLAGS = --peers $(PEERS)

.PHONY: benchmark $(BENCHMARKS:%=benchmark-%)

benchmark:
	@ci/install-packages.sh build test benchmark
	@failed=; for each in $(BENCHMARKS); do \
	    echo "== $$each"; $(MAKE) benchmark-$$each || failed="$$failed $$each"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

benchmark-compare benchmark-comparison: | $(PEERS)

$(BUILD)/peers/node_modules:
	@command -v npm >/dev/null || ci/install-packages.sh npm
	npm install --prefix $(@D) odiff-bin pixelmatch pngjs

$(BENCHMARKS:%=benchmark-%): benchmark-%: all
	@GLASSAY=$(GLASSAY) $(PYTHON) tests/benchmarks/$(subst -,_,$*).py $($*_FLAGS) \
	    $(BENCHMARK_FLAGS)
