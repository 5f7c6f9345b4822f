# A thin front for CMake. Each target sets up whatever it needs.
#   ARGS         passed to the demo, to ctest or to the benchmarks
#   CMAKE_ARGS   passed to CMake when it configures
# The scripts describe the variables that steer the set-up.
BUILD_DIR = build
PREFIX = /usr/local
JOBS = $(shell getconf _NPROCESSORS_ONLN)

# $(call build,PACKAGE GROUPS,CMAKE TARGETS)
define build
@scripts/install-packages.sh build $(1)
@scripts/get-web-packages.sh $(if $(filter browser,$(1)),all,bundle)
@wgpu=$$(scripts/get-wgpu.sh "$(BUILD_DIR)/wgpu") && \
	dawn=$(if $(filter test,$(1)),$$(scripts/get-dawn.sh "$(BUILD_DIR)/dawn")) && \
	programs=$(if $(filter test,$(1)),$$(scripts/get-programs.sh "$(BUILD_DIR)/programs")) && \
	cmake -S . -B "$(BUILD_DIR)" --log-level=WARNING -DCMAKE_TARGET_MESSAGES=OFF -DWGPU_ROOT="$$wgpu" \
	$${dawn:+-DGPULAP_DAWN="$$dawn"} $${programs:+-DGPULAP_PROGRAMS="$$programs"} $(CMAKE_ARGS)
@MAKEFLAGS=--no-print-directory cmake --build "$(BUILD_DIR)" --parallel $(JOBS) --target $(2)
endef

.PHONY: all npm demo web-demo test bench fuzz fuzzers install package clean
.NOTPARALLEL:

all:
	$(call build,,gpulap-installable plain kernel compute frame-loop)

npm:
	@scripts/install-packages.sh build
	@scripts/build-npm.sh "$(BUILD_DIR)"

demo: all
	@"$(BUILD_DIR)/bin/gpulap" demo --html "$(BUILD_DIR)/demo.html" $(ARGS)

web-demo:
	@scripts/install-packages.sh build
	@scripts/build-web.sh "$(BUILD_DIR)" web-demo $(CMAKE_ARGS)
	@node web/demo/serve.js "$(BUILD_DIR)/emscripten-build/demo" $(ARGS)

test:
	$(call build,test browser firefox,all)
	@MAKEFLAGS= scripts/run-tests.sh "$(BUILD_DIR)" $(ARGS)

bench:
	$(call build,bench browser,all)
	@bench/run.sh "$(BUILD_DIR)" $(ARGS)

fuzz:
	@CC=clang $(MAKE) --no-print-directory fuzzers BUILD_DIR="$(BUILD_DIR)/fuzz" \
		CMAKE_ARGS=-DGPULAP_SANITIZE=address,undefined,fuzzer-no-link
	@tests/fuzz/run.sh "$(BUILD_DIR)/fuzz" $(ARGS)

fuzzers:
	$(call build,fuzz,fuzz-bandwidth fuzz-baseline fuzz-glsl fuzz-messages fuzz-recording fuzz-queue fuzz-rename fuzz-shaders fuzz-spirv fuzz-wgsl)

# After a first make it sets nothing up, so that it can be run under sudo.
install: $(if $(wildcard $(BUILD_DIR)/CMakeCache.txt),,all)
	@MAKEFLAGS=--no-print-directory cmake --build "$(BUILD_DIR)" --parallel $(JOBS) --target gpulap-installable
	@DESTDIR="$(DESTDIR)" cmake --install "$(BUILD_DIR)" --prefix "$(PREFIX)" --strip

package: all
	@scripts/install-packages.sh package
	@cd "$(BUILD_DIR)" && cpack $(ARGS)

clean:
	rm -rf -- "$(BUILD_DIR)"
