# Unit tests run on objects of their own, built with the sanitizers where the compiler has them.

CHECKED := $(BUILD)/checked
SANITIZE = $(eval SANITIZE := $$(call if_it_builds,-fsanitize=address -fsanitize=undefined))$(SANITIZE)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
TESTED := $(patsubst $(BUILD)/%,$(CHECKED)/%,$(COMMON) $(DRIVER) $(CPU_BACKEND) $(PLACEMENT) \
    $(EXPLAIN) $(JUDGE) $(VLIW) $(COURSE) $(DRILLS) $(PROFILES) $(BUILD)/src/emulator/runtime/float16.o)
RUN_TESTS = BUILD=$(BUILD) BACKEND=$(BACKEND) ARCH=$(ARCH) bash tests/run.sh
# These measure the CPU, which a busy neighbour would make them repeat; and these take longest.
RUN_ALONE := tests/measure/measure_test.sh tests/track/exercise4_test.sh tests/track/demo_test.sh
RUN_FIRST := tests/track/solutions_test.sh tests/judge/judge_test.sh tests/explain/explain_test.sh
in_turn = $(filter $(1),$(RUN_ALONE)) --side-by-side $(filter $(1),$(RUN_FIRST)) \
    $(filter-out $(RUN_ALONE) $(RUN_FIRST),$(1))
chosen_of = $(if $(ONLY),$(foreach name,$(ONLY),$(filter %/$(name)_test.sh,$(1))),$(1))
TRACK_TESTS := $(wildcard tests/track/*_test.sh) tests/course/course_test.sh
# The PTX engine's own tests, and those that hold for either engine.
PTX_TESTS := $(wildcard tests/ptx/*_test.sh)
EITHER_ENGINE := tests/track/faults_test.sh tests/track/solutions_test.sh tests/track/starters_test.sh tests/track/model_test.sh \
    tests/track/lessons_test.sh tests/track/profiled_kernels_test.sh tests/explain/hazards_test.sh tests/explain/errors_test.sh

.PHONY: test-track test-ptx test-toolchains test-install test-browser test-cluster fuzz test-packages

# In order even under -j, as `make setup test` needs.
test-packages: $(filter setup,$(MAKECMDGOALS))
	$(if $(and $(call has_tool,jq),$(call if_it_builds,-lcmocka),$(JANSSON),$(YAJL),$(ZLIB)),, \
	    $(error the tests need cmocka, Jansson, YAJL, zlib and jq: run `make setup`))

setup:
	@CC='$(CC)' bash tests/setup.sh

$(CHECKED)/%.o: %.c $(HOST_STAMP) | test-packages
	@mkdir -p $(@D)
	$(call show,CC  ) $(CC) $(C_FLAGS) $(OPENMP) $(EXTRA) $(SANITIZE) -fno-sanitize-recover=all -MMD -MP -c $< -o $@

$(UNIT_TESTS): $(BUILD)/%: $(CHECKED)/%.o $(TESTED)
	@mkdir -p $(@D)
	$(call link_host,$(SANITIZE) $(OPENMP_LIBS) $(JANSSON) $(PROFILE_LIBS) -lcmocka -ldl)

$(BUILD)/tests/mock_measure: $(BUILD)/tests/mocks/backend.o $(BUILD)/src/measure/main.o $(DRIVER) $(COMMON)
	$(call link_host)

$(BUILD)/tests/mock_judge: $(BUILD)/tests/mocks/gpu_platform.o $(BUILD)/src/judge/runner/gpu_main.o $(RUNNER) $(COMMON)
	$(call link_host,-rdynamic -ldl)

$(BUILD)/tests/nvml/libnvidia-ml.so.1: tests/mocks/nvml.c $(HOST_STAMP)
	@mkdir -p $(@D)
	$(call show,CC  ) $(CC) $(C_FLAGS) -shared -fPIC $< -o $@

# Without the locale's sources, the one test that needs it is skipped.
$(BUILD)/tests/de_DE.UTF-8: | test-packages
	@mkdir -p $(@D)
	-@localedef -i de_DE -f UTF-8 $@

test: $(UNIT_TESTS) $(addprefix $(BUILD)/tests/,mock_measure nvml/libnvidia-ml.so.1 de_DE.UTF-8) \
        roofline library $(BUILD)/figures cpu/measure_ceilings.exe $(addsuffix /04_place_on_your_cpu.exe,exercises solutions)
	@LOCPATH=$(abspath $(BUILD)/tests) LD_LIBRARY_PATH=$(abspath $(BUILD)/tests/nvml):$$LD_LIBRARY_PATH \
	    $(RUN_TESTS) $(call in_turn,$(filter-out $(TRACK_TESTS) $(PTX_TESTS),$(wildcard tests/*/*_test.sh)) $(UNIT_TESTS))

test-track: roofline cpu/measure_ceilings.exe $(addsuffix /04_place_on_your_cpu.exe,exercises solutions) | test-packages
	@$(RUN_TESTS) $(call in_turn,$(call chosen_of,$(TRACK_TESTS)))

test-ptx: roofline | test-packages
	$(if $(call has_tool,nvcc),,$(error these tests need nvcc, though no GPU: `roofline doctor` says how to get it))
	@ENGINE=ptx $(RUN_TESTS) $(call in_turn,$(call chosen_of,$(PTX_TESTS) $(EITHER_ENGINE)))

test-toolchains:
	@$(RUN_TESTS) $(or $(ONLY:%=tests/toolchains/%.sh),tests/toolchains/*.sh)

test-install:
	@$(RUN_TESTS) tests/packaging/install.sh

test-cluster: roofline cpu/measure_ceilings.exe $(BUILD)/tests/mock_measure
	@$(RUN_TESTS) tests/cluster/launchers.sh

test-browser: roofline
	@$(RUN_TESTS) tests/browser/pages.sh

# libFuzzer keeps what it finds under $(BUILD)/fuzz. With FUZZ_RUNS and FUZZ_SEED, a run repeats.
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_FLAGS := -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZED := $(patsubst %.c,$(BUILD)/fuzz/%.o,tests/fuzz/readers.c $(addprefix src/course/report/,page.c tables.c trace_tables.c assets.c) \
    $(wildcard common/*.c common/base/*.c src/profiles/*.c src/profiles/*/*.c) \
    $(patsubst %,src/vliw/%.c,command_files fault isa json_cursor listing machine program program_file slot_roofline))

$(BUILD)/fuzz/%.o: %.c
	$(if $(call has_tool,$(FUZZ_CC)),,$(error fuzzing needs $(FUZZ_CC) and libFuzzer: install clang and libclang-rt-dev))
	@mkdir -p $(@D)
	$(call show,CC  ) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(BUILD)/fuzz/readers: $(FUZZED)
	$(call show,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ -ljansson -lyajl -lz -lm -o $@

$(BUILD)/fuzz/ptx: $(patsubst %.c,$(BUILD)/fuzz/%.o,tests/fuzz/ptx.c $(wildcard $(addprefix src/emulator/ptx/,syntax/*.c decode/*.c engine/*.c))) $(EMULATOR)
	$(call show,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer $^ -lm -lstdc++ -o $@

FUZZ_OPTIONS = -seed=$(or $(FUZZ_SEED),0) $(if $(FUZZ_RUNS),-runs=$(FUZZ_RUNS),-max_total_time=$(FUZZ_SECONDS)) -max_len=4096 \
    -timeout=10 -verbosity=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/

fuzz: $(BUILD)/fuzz/readers $(BUILD)/fuzz/ptx
	@mkdir -p $(BUILD)/fuzz/corpus $(BUILD)/fuzz/ptx_corpus
	$(BUILD)/fuzz/readers $(FUZZ_OPTIONS) $(BUILD)/fuzz/corpus tests/fuzz/seeds tests/vliw/vectors
	$(BUILD)/fuzz/ptx $(FUZZ_OPTIONS) $(BUILD)/fuzz/ptx_corpus tests/fuzz/ptx_seeds

test-gpu: all
	$(if $(filter cpu,$(BACKEND)),$(error no GPU was found: these tests need one, and its toolkit))
	@ENGINE= $(RUN_TESTS) $(or $(ONLY:%=tests/gpu/%.sh),tests/gpu/*.sh)

lint: $(PROBLEM_LIST) $(LIBRARY_HEADER)
	@BUILD=$(BUILD) bash tests/lint.sh
