# Run `make` for the list of targets.

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

BUILD ?= build
HOST_STAMP := $(BUILD)/host.flags
GPU_STAMP := $(BUILD)/gpu.flags
# Exercise 3 includes these, so that one command can build it.
SOURCES_IN_HEADERS := $(wildcard $(addsuffix /*.[ch],common common/* src/measure src/judge/placement cuda hip))

include mk/config.mk

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
objects_in = $(call objects,$(wildcard $(addsuffix /*.c,$(1))))
COMMON := $(call objects_in,common common/base)
DRIVER := $(filter-out %/main.o,$(call objects_in,src/measure common/probes))
CPU_BACKEND := $(call objects_in,cpu)
PLACEMENT := $(call objects_in,src/judge/placement)
EXPLAIN := $(call objects_in,src/explain src/emulator src/emulator/source/translate src/emulator/ptx/build)
COURSE := $(call objects_in,src/course src/course/report)
DRILLS := $(call objects_in,src/drills)
CLI := $(call objects_in,src/cli)
EMULATOR := src/emulator/libemulator.a
EMULATOR_PARTS := $(addprefix src/emulator/,source runtime checks timing events \
    $(addprefix ptx/,syntax decode engine arithmetic matrix textures))
EMULATOR_HEADERS := $(shell find cpu/gpu.h cpu/tile.h src/emulator -name '*.h' -o -name '*.cpp')

MEASURE := $(sort cpu/measure_ceilings.exe $(BACKEND)/measure_ceilings.exe)
EXERCISES := 03_place_your_kernel.exe 04_place_on_your_cpu.exe
# The demo shows real times, so with no GPU it runs the CPU's exercise.
DEMO := solutions/$(if $(filter cpu,$(BACKEND)),04_place_on_your_cpu.exe,03_place_your_kernel.exe)
DEMO_KERNELS := $(BUILD)/demo.csv $(if $(filter cpu,$(BACKEND)),--device cpu)
# Listed first, so that a missing toolkit stops the build before it starts. It is phony, since make
# puts off a secondary file that is not there yet.
GPU_FIRST := $(if $(filter-out cpu,$(BACKEND)),gpu-toolkit)

include mk/judge.mk mk/profiles.mk mk/vliw.mk mk/library.mk mk/hashes.mk

.PHONY: help all gpu-toolkit exercises figures recordings demo run setup test test-gpu bench lint install uninstall dist clean FORCE

help:
	@echo 'make demo        build, measure this machine, place two kernels on its roofs, and plot them'
	@echo 'make all         build everything'
	@echo 'make roofline    build the roofline command'
	@echo 'make library     build libroofline.a and roofline.h, under $(BUILD)/'
	@echo 'make cpu/measure_ceilings.exe    or cuda/ or hip/: build one measuring program'
	@echo 'make setup       install the packages that the tests need'
	@echo 'make test        run the quick tests that need no GPU'
	@echo 'make test-track  run the slow ones: every starter and solution, and the demo'
	@echo 'make test-gpu    run the tests that need a GPU'
	@echo 'make test-ptx    run the PTX engine'"'"'s tests (needs nvcc, and no GPU)'
	@echo 'make test-toolchains    build with nvcc, hipcc, clang and for AArch64, and read the ISA'
	@echo 'make test-install       install from a tarball and from a clone, and use that'
	@echo 'make test-browser       try the plot and the report in headless Chromium'
	@echo 'make test-cluster       measure under mpirun and Slurm, with the CPU back end'
	@echo 'make fuzz        fuzz the readers of files and numbers, for FUZZ_SECONDS (needs clang)'
	@echo 'make bench       hold the roofs to their speed targets, beside the fastest peers'
	@echo 'make lint        clang-format, clang-tidy, shellcheck, and the order of includes'
	@echo 'make figures     draw the plots in docs/ and solutions/ again'
	@echo 'make recordings  record exercise 5'"'"'s profiles again (needs an H100 or H200, ncu and hipcc)'
	@echo 'make install     into PREFIX (now $(PREFIX)); make uninstall undoes it'
	@echo 'make dist        pack the committed sources'
	@echo 'make clean       remove what was built'
	@echo
	@echo 'GPU_ARCH is $(ARCH). Set it to cpu, or as in GPU_ARCH=sm_90 or GPU_ARCH=gfx942.'

all: $(GPU_FIRST) roofline $(LIBRARY) $(LIBRARY_HEADER) $(MEASURE) $(GPU_RUNNER) exercises \
    $(addprefix solutions/,$(EXERCISES))

gpu-toolkit: $(GPU_STAMP)

exercises: $(addprefix exercises/,$(EXERCISES))

# On a busy machine the measuring fails, yet leaves roofs. If it left none, the exercise says so.
demo: $(GPU_FIRST) roofline $(MEASURE) $(GPU_RUNNER) $(DEMO)
	@$(BACKEND)/measure_ceilings.exe || [ $$? = 1 ]
	@echo
	$(DEMO) --csv $(BUILD)/demo.csv
	@echo
	./roofline plot $(DEMO_KERNELS)
	@echo
	./roofline report $(DEMO_KERNELS) -o '$(abspath $(BUILD))/demo.html'

# Exit code 1 is an unsolved exercise, which is no reason to stop.
run: exercises $(MEASURE)
	@for exercise in $(EXERCISES); do \
	    echo "== $$exercise"; \
	    sh mk/run_exercise.sh "exercises/$$exercise" $(BACKEND) $(P) || exit; echo; \
	done

# A stamp holds the command that built its dependants, and is touched only when that changes.
update_stamp = mkdir -p $(@D); printf '%s\n' '$(subst ','\'',$(1))' > $@.new; \
    if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(HOST_STAMP): FORCE
	$(if $(call has_tool,$(CC)),,$(error the C compiler '$(CC)' was not found: install gcc or clang, or set CC))
	@$(call update_stamp,$(CC) $(C_FLAGS) $(OPENMP) $(NATIVE) $(LDFLAGS))

$(GPU_STAMP): FORCE
	$(if $(GPU_TOOLCHAIN_PROBLEM),$(error $(GPU_TOOLCHAIN_PROBLEM)))
	@$(call update_stamp,$(GPU_COMPILE))

# The peak kernels must be optimised whatever CFLAGS says. Exercise 4 is built for this very CPU.
$(BUILD)/cpu/%.o $(BUILD)/src/judge/placement/cpu_stage.o: EXTRA = $(OPENMP) -O2
$(BUILD)/exercises/%.o $(BUILD)/solutions/%.o: EXTRA = $(OPENMP) -O3 $(NATIVE) -fopenmp-simd -ffp-contract=fast

# `make V=1` shows whole commands.
show = $(if $(V),,@echo '$(1) $@';)

$(BUILD)/%.o: %.c $(HOST_STAMP)
	@mkdir -p $(@D)
	$(call show,CC  ) $(CC) $(C_FLAGS) $(EXTRA) -MMD -MP -c $< -o $@

# Any command moves a real work/ out of the tree. It must do so as the user, also under sudo.
settle_work = [ -L work ] || [ ! -d work ] || $${SUDO_USER:+sudo -Hu "$$SUDO_USER"} ./roofline --version >/dev/null
link_host = $(call show,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(1) -lm -o $@

roofline: $(CLI) $(COURSE) $(DRILLS) $(PROFILES) $(JUDGE) $(VLIW) $(EXPLAIN) $(COMMON) \
        $(EMULATOR) $(EMULATED_RUNNER)
	$(call link_host,$(JANSSON) $(PROFILE_LIBS) -ldl)
	@$(settle_work)

# Emulated programs link this. It takes from common/ only what unity.h leaves out, because a
# program's own, instrumented copy of a function would replace it.
$(call objects_in,$(EMULATOR_PARTS)): EXTRA = -O3
$(call objects_in,src/emulator/ptx/arithmetic): EXTRA = -O3 -fno-math-errno -fno-trapping-math
$(BUILD)/common/gpu_limits.o $(BUILD)/common/access_costs.o: EXTRA = -O2
$(EMULATOR): $(call objects_in,$(EMULATOR_PARTS)) $(call objects,common/gpu_limits.c common/access_costs.c)
	$(call show,AR  ) rm -f $@; $(AR) rcs $@ $^

$(BUILD)/figures: $(BUILD)/src/drills/figures/main.o $(DRILLS) $(COMMON)
	$(call link_host)

figures: $(BUILD)/figures roofline
	$(BUILD)/figures solutions
	./roofline plot tests/profiles/ncu-h100-layer.csv --device h100-sxm-measured -o docs/h100-layer.svg
	cd tests/profiles && ../../roofline compare made-before.csv made-after.csv --device h100-sxm-measured -o ../../docs/compare.svg
	for curve in latency in-flight; do \
	    ./roofline plot --curve $$curve --device h100-sxm-measured --device h200-sxm-measured -o docs/$$curve.svg; done

recordings:
	bash tests/recording/record.sh $(BUILD)/recordings $(STEPS)

cpu/measure_ceilings.exe: $(BUILD)/src/measure/main.o $(CPU_BACKEND) $(DRIVER) $(COMMON)
	$(call link_host,$(OPENMP_LIBS))

%/04_place_on_your_cpu.exe: $(BUILD)/%/04_place_on_your_cpu.o $(PLACEMENT) $(CPU_BACKEND) $(DRIVER) $(COMMON)
	$(call link_host,$(OPENMP_LIBS))

ifneq ($(BACKEND),cpu)
$(BUILD)/%.gpu.o: %.cpp $(GPU_STAMP) $(SOURCES_IN_HEADERS)
	@mkdir -p $(@D)
	$(call show,GPU ) $(GPU_COMPILE) -c $< -o $@

link_gpu = $(call show,LINK) $(GPU_CC) $(GPU_TARGET_FLAGS) $^ $(GPU_LIBS) $(1) -o $@

$(BACKEND)/measure_ceilings.exe: $(BUILD)/src/measure/gpu_backend.gpu.o $(BUILD)/src/measure/main.o \
        $(BUILD)/$(BACKEND)/sensors.o $(DRIVER) $(COMMON)
	$(call link_gpu)

%/03_place_your_kernel.exe: $(BUILD)/%/03_place_your_kernel.gpu.o
	$(call link_gpu)
else
%/03_place_your_kernel.exe: %/03_place_your_kernel.cpp roofline $(GPU_STAMP) $(SOURCES_IN_HEADERS) $(EMULATOR_HEADERS)
	$(call show,EMU ) $(GPU_COMPILE) $< -o $@

%.ptx %.sass %.isa: FORCE
	$(error $@ needs a GPU's compiler, though no GPU: $(if $(filter %.isa,$@),install ROCm and add GPU_ARCH=gfx942,install the CUDA toolkit and add GPU_ARCH=sm_90))
endif

$(filter-out $(MEASURE),cuda/measure_ceilings.exe hip/measure_ceilings.exe): FORCE
	$(error $@ cannot be built for GPU_ARCH=$(ARCH): set it as in GPU_ARCH=$(if $(filter hip/%,$@),gfx942,sm_90))

include tests/tests.mk tests/bench/bench.mk mk/install.mk

clean:
	rm -rf $(BUILD) $(EMULATOR) $(EMULATED_RUNNER) roofline roofline-*.tar.gz */*.exe */judge.flags hip/cuda_names.h */*.ptx */*.sass */*.isa tests/bench/*.exe

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
