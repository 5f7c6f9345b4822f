# Builds the examples against the installed gpulap whose command is on PATH. Copy this folder
# somewhere of your own, and run make there. The programs get the same paths as in a clone.
PREFIX := $(dir $(realpath $(shell command -v gpulap)))..
CFLAGS = -O2
gpulap := $(shell PKG_CONFIG_PATH="$(PREFIX)/lib/pkgconfig" pkg-config --cflags --libs gpulap)
ifeq ($(gpulap),)
$(error This needs pkg-config, and an installed gpulap on PATH or in PREFIX)
endif

all: $(addprefix build/examples/,plain kernel frame-loop compute/compute)

build/examples/plain: examples/plain/main.c
build/examples/kernel: examples/kernel/main.c
build/examples/frame-loop: examples/frame_loop/main.c
build/examples/compute/compute: $(wildcard examples/compute/*.[ch]) examples/common/device.c build/search_wgsl.c

build/examples/%:
	@mkdir -p $(@D)
	@echo Building $@
	@$(CC) $(CFLAGS) -o $@ -Iexamples/common $(filter %.c,$^) $(gpulap) -lm

build/search_wgsl.c: examples/compute/search.wgsl
	@mkdir -p $(@D)
	@{ echo 'const char search_wgsl[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } >$@
