# docs/development.md describes the targets.

MODULES := $(dir $(wildcard go.mod */*/go.mod))
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
DIST ?= dist
FUZZED ?= experiments internal/config internal/expression internal/datafile forward/formula forward/outside stages/internal/program
FUZZTIME ?= 1m

.PHONY: table test integration fuzz lint bench generate dist

table:
	go run ./cmd/runner run table

test:
	for module in $(MODULES); do go -C $$module test ./... || exit; done

integration:
	go test -tags integration -timeout 60m ./...

# Left to itself, go test -fuzz spends a minute on each new input to shorten it, and tracks every library's branches.
fuzz:
	folder=$$(mktemp -d); trap 'rm -r $$folder' EXIT; \
	for package in $(FUZZED); do \
		go test -c -gcflags="./$$package/...=-d=libfuzzer" -o $$folder/test ./$$package || exit; \
		for name in $$($$folder/test -test.list ^Fuzz); do \
			(cd $$package && $$folder/test -test.run - -test.fuzz "^$$name$$" -test.fuzztime $(FUZZTIME) \
				-test.fuzzminimizetime 0x -test.fuzzcachedir $$folder) || exit; \
		done; \
	done

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	for module in $(MODULES); do (cd $$module && go vet -tags integration ./... && golangci-lint run) || exit; done

bench:
	go run ./bench $(ONLY)

generate:
	go generate ./...

dist: $(PLATFORMS:%=dist-%)

dist-%:
	mkdir -p $(DIST)/roadrunner-$*
	CGO_ENABLED=0 GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) \
		go build -trimpath -ldflags=-s -o $(DIST)/roadrunner-$*/runner ./cmd/runner
	cp -R LICENSE README.md docs $(DIST)/roadrunner-$*
	tar -C $(DIST) -czf $(DIST)/roadrunner-$*.tar.gz roadrunner-$*
	rm -r $(DIST)/roadrunner-$*
