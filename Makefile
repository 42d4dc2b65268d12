# make            build the tools into build/bin
# make demo       install what is missing, build, and render demo.png
# make test       the same set-up, then every test: plain, and under the sanitisers
# make install    into PREFIX (/usr/local), under DESTDIR; make uninstall takes it out
# make dist       build/impasto-VERSION.tar.gz; make deb makes a Debian package beside it
# make test-install   those two, clang and arm64, on a fresh Debian; it takes minutes, and root
# make test-farm      splat-farm against a real Slurm and sshd; it takes root
# make lint       the formatter and the linters
# make fuzz       each of our readers under libFuzzer, for FUZZ_SECONDS; TARGETS=ply picks some
# make bench      the speed and memory figures of impasto-speed(7); ROWS='clay-*' picks some

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
TARGETS ?= $(FUZZED:tests/fuzz/read_%=%)
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wcast-qual -Wformat=2 -Wundef -Wvla
LANGUAGE := -std=c11 -ffp-contract=off -D_GNU_SOURCE -Ilib -fopenmp -DIMPASTO_VERSION='"$(VERSION)"'
COMPILE = $(CC) $(LANGUAGE) -fno-math-errno -fno-trapping-math $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
MACHINE := $(shell $(CC) -dumpmachine 2>&1 || :)
CLANG := $(findstring clang,$(shell $(CC) --version 2>&1 || :))
ifdef CLANG
# It warns of each loop that it leaves scalar, of an & that spares a branch, and of the conversions
# in its own code for a taskloop.
WARNINGS += -Wno-pass-failed -Wno-bitwise-instead-of-logical
%/hilbert.o %/kdtree.o: WARNINGS += -Wno-sign-conversion -Wno-shorten-64-to-32
endif
# libgomp reads its wait policy as it loads; only a static one loads after lib/base/threads.c.
OPENMP := $(if $(CLANG),,-l:libgomp.a) -fopenmp
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBRARIES := $(OPENMP) -ldeflate -llz4 -lpng -lz -lOpenEXR -lstb -lm
SANITISE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
# clang 14 counts NULL + 0, with which a loop over an empty array begins, as a pointer overflow.
FUZZING := $(SANITISE) -fno-sanitize=pointer-overflow -fsanitize=fuzzer-no-link -w

TOOLS := $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/*.c))
FARM := $(BUILD)/bin/splat-farm
UNITS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
AIDS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/aids/*.c))
FUZZED := $(basename $(wildcard tests/fuzz/read_*.c))
FUZZERS := $(FUZZED:%=$(BUILD)/%)
MOCKS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/mocks/*.c))
PEERS := $(BUILD)/peers/openvdb $(BUILD)/peers/gl-points
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/*/*.c)) \
	$(patsubst %.comp,$(BUILD)/%.o,$(wildcard shaders/*/*.comp))
# The evaluator's kernels are built again for each instruction set that it may pick at run time.
SIMD_FLAGS.avx2 := -mavx2 -mfma -mbmi -mbmi2
SIMD_FLAGS.avx512 := $(SIMD_FLAGS.avx2) -mavx512f -mavx512dq -mprefer-vector-width=512
SIMD_SETS := $(if $(filter x86_64%,$(MACHINE)),avx2 avx512)
SIMD_OBJECTS := $(foreach kernel,kernels band_kernel,$(SIMD_SETS:%=$(BUILD)/lib/eval/$(kernel)-%.o))
C_FILES := $(wildcard cmd/*.c lib/*/*.c tests/*/*.c)
FORMATTED := $(C_FILES) $(wildcard lib/*/*.h tests/*/*.h shaders/*.glsl shaders/*/*)
# The peers' drivers are not linted, since only the benchmark has their headers.
FORMATTED += $(wildcard tests/bench/peers/*.c*)
SCRIPTS := $(wildcard .ci/run .ci/packages tests/run tests/*/run tests/fuzz/sow tests/streams/keep \
	.ci/deb lib/share/*.bash \
	cmd/splat-farm tests/*/*.bats tests/*/*.bash)

.PHONY: all demo test test-farm test-programs sanitised fuzz fuzzers lint format bench clean needs
.PHONY: install uninstall dist deb test-install
.DELETE_ON_ERROR:
.SECONDARY:

all: $(TOOLS) $(FARM)

needs:
	@.ci/packages check build

demo:
	@.ci/packages install build run
	@$(MAKE) all
	PATH=$(abspath $(BUILD))/bin:$$PATH; sdf-eval examples/still-life.sdf \
		| splat-cluster | splat-vq | splat-render | splat-taa -o demo.png
	@echo 'The picture is in demo.png.'

test:
	@.ci/packages install build run test
	@$(MAKE) test-programs sanitised
	@tests/run $(BUILD) $(BUILD)/sanitised

test-farm:
	@.ci/packages install build run test farm
	@$(MAKE) all
	@tests/farm/run $(BUILD)

test-programs: $(TOOLS) $(FARM) $(UNITS) $(AIDS) $(MOCKS) $(FUZZERS)

sanitised:
	@$(MAKE) test-programs BUILD=$(BUILD)/sanitised CFLAGS='$(SANITISE) $(filter -Werror,$(CFLAGS))'

fuzz:
	@.ci/packages install build run fuzz
	@$(MAKE) all
	@$(MAKE) fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZING)' \
		LIBFUZZER=-fsanitize=fuzzer
	@tests/fuzz/run $(BUILD) $(FUZZ_SECONDS) $(TARGETS)

fuzzers: $(FUZZERS)

bench:
	@.ci/packages install build run
	@$(MAKE) all $(AIDS) $$(.ci/packages check peers 2>/dev/null && echo $(PEERS))
	@tests/bench/run $(BUILD) $(ROWS:%='%')

lint:
	@.ci/packages install build test lint
	@clang-format --dry-run -Werror $(FORMATTED)
	shellcheck -x $(SCRIPTS)
	mypy --strict --cache-dir=$(BUILD)/mypy examples/*.py
	mandoc -Tlint -Wwarning man/*
	@$(MAKE) $(C_FILES:%=$(BUILD)/tidy/%.ok)

format:
	@clang-format -i $(FORMATTED)

clean:
	rm -rf $(BUILD) demo.png

# The files of these folders, without what was built or edited there.
sources_in = $(shell find $1 \( -path examples/out -o -name '*~' -o -name '.*.sw?' \) -prune \
	-o -type f -print | LC_ALL=C sort)
# An unpacked tarball has no history, but its files keep the time.
EPOCH = $(or $(SOURCE_DATE_EPOCH),$(shell test -e .git && git log -1 --format=%ct || stat -c %Y Makefile))

# $(call installed,ACTION) calls ACTION with the mode, the source and the place of each file.
define installed
$(foreach tool,$(basename $(notdir $(call sources_in,cmd))),
$(call $1,755,$(BUILD)/bin/$(tool),bin/$(tool))
$(call $1,644,lib/share/completion.bash,share/bash-completion/completions/$(tool)))
$(call $1,644,lib/share/impasto.mk,include/impasto.mk)
$(foreach page,$(wildcard man/*.[1-9]),
$(call $1,644,$(page),share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))))
$(foreach file,README.md CHANGELOG.md $(call sources_in,examples),
$(call $1,$(if $(shell find $(file) -perm -100),755,644),$(file),share/doc/impasto/$(file)))
endef
put = @install -D -m $1 $2 "$(DESTDIR)$(PREFIX)/$3"
take = @rm -f "$(DESTDIR)$(PREFIX)/$3"

install: all
	$(call installed,put)
	@echo "Impasto is in $(DESTDIR)$(PREFIX)."

uninstall:
	$(call installed,take)
	@docs="$(DESTDIR)$(PREFIX)/share/doc/impasto"; test ! -d "$$docs" || find "$$docs" -type d -empty -delete

dist:
	@mkdir -p $(BUILD)
	@tar -c -I 'gzip -9n' -f $(BUILD)/impasto-$(VERSION).tar.gz --transform='s,^,impasto-$(VERSION)/,' \
		--format=ustar --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX --mtime=@$(EPOCH) \
		$(or $(wildcard $(shell test -e .git && git ls-files)), \
		$(call sources_in,$(wildcard .ci .clang-* .gitignore) Makefile *.md cmd examples lib man shaders tests))
	@echo 'The tarball is $(BUILD)/impasto-$(VERSION).tar.gz.'

deb:
	@.ci/packages install build run deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/impasto PREFIX=/usr
	@SOURCE_DATE_EPOCH=$(EPOCH) .ci/deb $(BUILD) $(VERSION) $(ASSIMP_FILE)

test-install:
	@.ci/packages install build run test fresh
	bats --print-output-on-failure tests/install

$(BUILD)/tidy/%.ok: % .clang-tidy $(wildcard lib/*/*.h tests/*/*.h)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) 2>$@.log || { cat $@.log; exit 1; }
	@mv $@.log $@

$(BUILD)/%.o: %.c | needs
	@mkdir -p $(@D)
	@echo '  cc    $<'
	@$(COMPILE) -MMD -MP -c -o $@ $<

# assimp is not linked, but loaded when a mesh needs it, by the name that linking would record.
ASSIMP_FILE = $(realpath $(shell $(CC) -print-file-name=libassimp.so))
%/assimp_import.o %/assimp_import.c.ok: LANGUAGE += -DASSIMP_LIBRARY='"$(shell \
	readelf -d $(ASSIMP_FILE) | sed -n 's/.*SONAME.*\[\(.*\)\]/\1/p')"'
# These loops are all multiplying and adding.
$(BUILD)/lib/formats/patch_%.o: LANGUAGE += -ffp-contract=fast

SIMD = $(lastword $(subst -, ,$*))
.SECONDEXPANSION:
$(SIMD_OBJECTS): $(BUILD)/%.o: $$(firstword $$(subst -, ,$$*)).c | needs
	@mkdir -p $(@D)
	@echo '  cc    $< ($(SIMD))'
	@$(COMPILE) $(SIMD_FLAGS.$(SIMD)) -ffp-contract=fast -DSIMD=$(SIMD) -MMD -MP -c -o $@ $<

# shaders/FOLDER/NAME.comp becomes the C object `const Shader shader_NAME`.
$(BUILD)/shaders/%.spv: shaders/%.comp | needs
	@mkdir -p $(@D)
	@echo '  glslc $<'
	@glslc --target-env=vulkan1.2 -O -Werror -Ilib -Ishaders $(if $(filter aarch64%,$(MACHINE)),-DARM64) \
		-mfmt=c -MD -MF $@.d -o $@ $<

$(BUILD)/shaders/%.o: $(BUILD)/shaders/%.spv lib/gpu/shader.h
	@printf '%s\n' '#include "gpu/shader.h"' 'static const uint32_t code[] =' '#include "$<"' \
		'; const Shader shader_$(*F) = {"$(*F)", code, sizeof code, 0};' | $(COMPILE) -xc -c -o $@ -

$(BUILD)/libimpasto.a: $(OBJECTS) $(SIMD_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(TOOLS): $(BUILD)/bin/%: $(BUILD)/cmd/%.o $(BUILD)/libimpasto.a
	@mkdir -p $(@D)
	@echo '  link  $@'
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(FARM): cmd/splat-farm
	@install -D $< $@

$(UNITS) $(AIDS): %: %.o $(BUILD)/libimpasto.a
	@$(LINK) -o $@ $^ $(if $(filter $@,$(UNITS)),-lcmocka) $(LIBRARIES)

$(FUZZERS): %: %.o $(addprefix $(BUILD)/tests/fuzz/,harness.o import.o rehearse.o $(if $(LIBFUZZER),,replay.o)) \
		$(BUILD)/libimpasto.a
	@$(LINK) $(LIBFUZZER) -Wl,--wrap=input_open -o $@ $^ $(LIBRARIES)

$(MOCKS): $(BUILD)/%.so: %.c | needs
	@mkdir -p $(@D)
	@$(COMPILE) -fno-sanitize=all -fno-openmp -fPIC -shared -o $@ $<

# A peer gets every advantage that its compiler has.
$(BUILD)/peers/openvdb: tests/bench/peers/openvdb.cpp
	@mkdir -p $(@D)
	@echo '  c++   $<'
	@$(CXX) -std=c++17 -O2 -march=native -fno-math-errno -ftree-vectorize -o $@ $< -lopenvdb -ltbb -lImath

$(BUILD)/peers/gl-points: tests/bench/peers/gl-points.c
	@mkdir -p $(@D)
	@echo '  cc    $<'
	@$(COMPILE) -o $@ $< -lOSMesa

# glslc has no -MP; these let the build go on when a header is deleted.
%.h %.glsl: ;

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
