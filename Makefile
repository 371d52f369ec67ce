# make demo    build, and run the threshold example on the best device
# make test    build, and test every device that is present; WARPSMITH_TEST_SLOW=1 adds slow tests
# make bench   measure; BENCH="--device cpu --rows add" chooses
# make docs    the manual, with its reference, as a site in build/site
# make lint    the formatters, linters and type checker
#
# These install what they need into .venv. With PYTHON=python3, they use that interpreter's
# packages instead, and need no network.

BUILD ?= build
JOBS ?= $(shell nproc)
PYTEST ?=
BENCH ?=
FUZZ_SECONDS ?= 60
CROSS ?= $(abspath $(BUILD))/cross
WINDOWS_PYTHON ?= 3.12

ifeq ($(origin PYTHON),undefined)
PYTHON := $(CURDIR)/.venv/bin/python
TOOLS := .venv/.installed
export PATH := $(PATH):$(CURDIR)/.venv/bin
endif
export PYTHONPATH := $(CURDIR)/python$(if $(PYTHONPATH),:$(PYTHONPATH))

C_FILES = $(shell find include src kernels python/src tests examples bench \
	-name '*.[ch]' -o -name '*.cl' -o -name '*.cu' -o -name '*.cpp')
OTHER_SYSTEMS = $(foreach folder,windows darwin loader,src/base/os/$(folder)/%)
TEST_ENV = WARPSMITH_BUILD=$(abspath $(BUILD)) WARPSMITH_CACHE_DIR=$(abspath $(BUILD))/test-cache$(WARPSMITH_TEST_FULL)
# PoCL's optimiser takes seconds for each kernel with barriers, so only test-full waits for it.
ifndef WARPSMITH_TEST_FULL
TEST_ENV += POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_WORK_GROUP_SPECIALIZATION=0
# A test that hangs fails by name.
CTEST_LIMIT = --timeout 600
PYTEST_LIMIT = -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true
endif
CTEST = ctest -j $(JOBS) --output-on-failure $(CTEST_LIMIT)
PYTEST_ALL = $(PYTHON) -m pytest -n $(JOBS) --dist worksteal $(PYTEST_LIMIT)

.PHONY: build demo test test-full test-float32 test-soak test-install sanitize fuzz bench docs lint format clean \
	wheel-windows test-windows test-arm build-macos lint-ports

build: $(TOOLS)
	@test -f $(BUILD)/Makefile || cmake -S . -B $(BUILD) -G "Unix Makefiles" -DWARPSMITH_PYTHON=ON \
		-DWARPSMITH_DEVELOP=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_RULE_MESSAGES=OFF \
		-DCMAKE_TARGET_MESSAGES=OFF -DPython_EXECUTABLE="$$(command -v $(PYTHON))"
	@cmake --build $(BUILD) -j $(JOBS) -- --no-print-directory

# The environment also gets the checkout's package, and the warpsmith command.
.venv/.installed: requirements-dev.txt
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	command -v cmake >/dev/null || $(PYTHON) -m pip install --quiet cmake
	echo "$(CURDIR)/python" > "$$($(PYTHON) -c 'import site; print(site.getsitepackages()[0])')/warpsmith.pth"
	printf '#!/bin/sh\nexec "%s" -m warpsmith "$$@"\n' "$(PYTHON)" > .venv/bin/warpsmith
	chmod +x .venv/bin/warpsmith
	touch $@

demo: build
	@$(PYTHON) examples/threshold/sample_image.py $(BUILD)/image.npy
	$(BUILD)/threshold $(BUILD)/image.npy $(BUILD)/image-c.npy 100
	$(PYTHON) examples/threshold/threshold.py $(BUILD)/image.npy $(BUILD)/image-python.npy 100

test: build
	cd $(BUILD) && $(TEST_ENV) $(CTEST)
	$(TEST_ENV) $(PYTEST_ALL) $(PYTEST)

# The same, with the slow tests, and every combination that `make test` only samples.
test-full:
	WARPSMITH_TEST_FULL=1 $(MAKE) --no-print-directory test

# The array functions on an OpenCL device whose float64 is hidden.
FLOAT32_TOPICS = arrays edge_values indexing manipulation matmul reductions scans searching \
	snippets sorting statistics values
test-float32: build
	$(TEST_ENV) WARPSMITH_TEST_SLOW=1 WARPSMITH_OPENCL=$(abspath $(BUILD))/libno_float64.so \
		$(PYTEST_ALL) -k opencl \
		$(wildcard $(FLOAT32_TOPICS:%=tests/python/*/test_%.py)) $(PYTEST)

# A million operations on each device, and then all of each GPU's memory. Use an idle GPU.
test-soak: build
	$(TEST_ENV) WARPSMITH_TEST_FULL=1 WARPSMITH_TEST_SOAK=1 $(PYTHON) -m pytest \
		tests/python/runtime/test_soak.py tests/python/runtime/test_full_gpu.py $(PYTEST)

# Installs and freezes in clean environments, also with NVIDIA's packages. It downloads gigabytes.
test-install: build
	$(TEST_ENV) WARPSMITH_TEST_SLOW=1 WARPSMITH_TEST_REQUIRE=packages,extras $(PYTHON) -m pytest \
		tests/python/project/test_install.py

# The C tests under AddressSanitizer and UndefinedBehaviorSanitizer, and the threads' under
# ThreadSanitizer.
sanitize: $(TOOLS)
	cmake -S . -B $(BUILD)/sanitize -DWARPSMITH_DEVELOP=ON -DWARPSMITH_SANITIZE=address,undefined \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
	cmake --build $(BUILD)/sanitize -j $(JOBS) -- --no-print-directory
	cd $(BUILD)/sanitize && $(TEST_ENV) LSAN_OPTIONS=suppressions=$(CURDIR)/tests/c/leaks.supp \
		ASAN_OPTIONS=protect_shadow_gap=0:intercept_tls_get_addr=0 $(CTEST)
	cmake -S . -B $(BUILD)/threads -DWARPSMITH_DEVELOP=ON -DWARPSMITH_SANITIZE=thread \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
	cmake --build $(BUILD)/threads -j $(JOBS) --target test_threads fake_cuda -- --no-print-directory
	cd $(BUILD)/threads && $(TEST_ENV) $(CTEST) -R test_threads

# Other systems, built on Linux. docs/internals/testing.md says what they need.
PORTS_ENV = CROSS=$(CROSS) WINDOWS_PYTHON=$(WINDOWS_PYTHON) PYTHON=$(PYTHON) JOBS=$(JOBS)
wheel-windows test-arm build-macos lint-ports: $(TOOLS)
	$(PORTS_ENV) .ci/ports $@
# With random addresses, about one process in 6,000 has its heap where Wine needs a page, and dies.
test-windows: wheel-windows
	$(PORTS_ENV) setarch --addr-no-randomize .ci/ports $@

# libFuzzer on each parser. It needs clang.
fuzz:
	JOBS=$(JOBS) tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS)

bench: build
	WARPSMITH_BUILD=$(abspath $(BUILD)) $(PYTHON) -m bench $(BENCH)

docs: build
	PYTHONPATH=$(CURDIR):$$PYTHONPATH $(PYTHON) -m mkdocs build --site-dir $(abspath $(BUILD))/site

lint: build
	@clang-format --dry-run --Werror $(C_FILES)
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	@printf '%s\n' $(filter-out $(OTHER_SYSTEMS),$(filter %.c,$(C_FILES))) | xargs -P $(JOBS) -n 4 clang-tidy --quiet -p $(BUILD)

format: $(TOOLS)
	@clang-format -i $(C_FILES)
	$(PYTHON) -m ruff check --fix-only --quiet
	$(PYTHON) -m ruff format --quiet

clean:
	rm -rf $(BUILD) python/warpsmith/*.so
