# A thin front for CMake. Each target sets up whatever it needs.
#   ARGS         passed to the demo, to ctest or to the benchmarks
#   CMAKE_ARGS   passed to CMake when it configures
# The scripts describe the variables that steer the set-up.
BUILD_DIR = build
JOBS = $(shell getconf _NPROCESSORS_ONLN)

# $(call build,PACKAGE GROUPS,CMAKE TARGETS)
define build
@scripts/install-packages.sh build $(1)
@scripts/get-web-packages.sh $(if $(filter browser,$(1)),all,bundle)
@wgpu=$$(scripts/get-wgpu.sh "$(BUILD_DIR)/wgpu") && \
	dawn=$(if $(filter test,$(1)),$$(scripts/get-dawn.sh "$(BUILD_DIR)/dawn")) && cmake -S . -B "$(BUILD_DIR)" \
	--log-level=WARNING -DCMAKE_TARGET_MESSAGES=OFF -DWGPU_ROOT="$$wgpu" \
	$${dawn:+-DGPULAP_DAWN="$$dawn"} $(CMAKE_ARGS)
@MAKEFLAGS=--no-print-directory cmake --build "$(BUILD_DIR)" --parallel $(JOBS) --target $(2)
endef

.PHONY: all demo test bench clean
.NOTPARALLEL:

all:
	$(call build,,gpulap-cli gpulap-demo gpulap-capture gpulap-pace plain compute)

demo: all
	@"$(BUILD_DIR)/bin/gpulap" demo $(ARGS)

test:
	$(call build,test browser,all)
	@MAKEFLAGS= ctest --test-dir "$(BUILD_DIR)" --output-on-failure --no-tests=error $(ARGS)

bench:
	$(call build,bench browser,all)
	@bench/run.sh "$(BUILD_DIR)" $(ARGS)

clean:
	rm -rf -- "$(BUILD_DIR)"
