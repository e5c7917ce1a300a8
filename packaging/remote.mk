.PHONY: conformance docker-check docker-image

# Fetches the suite from npm.
conformance:
	go test -tags conformance -count=1 -v -run TestConformance ./e2e/remote

# What can be checked without a Docker engine. Needs docker-compose and actionlint.
docker-check:
	docker-compose -f packaging/compose.yaml config --quiet
	go test -tags compose -count=1 -run TestCompose ./e2e/remote
	actionlint

docker-image:
	docker build -f packaging/Dockerfile -t traybridge .
