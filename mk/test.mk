# Tests: cmocka programs in tests/unit/, and pytest files in tests/e2e/ that drive the binary.

SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: test test-sanitized unit-tests e2e-tests

test:
	@ci/install-packages.sh build test
	@$(MAKE) unit-tests
	@$(MAKE) e2e-tests

# All tests but those marked `unsanitized`, with the harness and every plugin built under ASan and UBSan.
# LeakSanitizer's guess at the size of a loaded library's thread-local storage can crash it.
test-sanitized:
	@GLASSAY_CFLAGS='$(SANITIZE)' LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0 \
	    ASAN_OPTIONS=intercept_tls_get_addr=0:quarantine_size_mb=32 \
	    $(MAKE) test BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g -Werror $(SANITIZE)' \
	    TEST_MARKERS='not unsanitized'

unit-tests: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

e2e-tests: all
	GLASSAY=$(abspath $(BUILD))/glassay $(PYTHON) -m pytest -q -n $(JOBS) tests/e2e \
	    -m '$(TEST_MARKERS)' $(PYTEST_FLAGS)

# From an archive the linker takes only what a test uses, so GL-free modules link without GL.
$(BUILD)/obj/libharness.a: $(OBJECTS)
	@rm -f $@ && $(AR) rcsT $@ $^

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/obj/libharness.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

-include $(UNIT_TESTS:$(BUILD)/%=$(BUILD)/obj/%.d)
