.PHONY: conformance docker-check docker-image

conformance: ## Run the MCP conformance suite against /mcp (Node 22 or later)
	go test -tags conformance -count=1 -v -run TestConformance ./e2e/remote

docker-check: ## Check the Compose file and the image's workflow, without a Docker engine
	docker-compose -f packaging/compose.yaml config --quiet
	actionlint .github/workflows/docker.yml

docker-image: ## Build the server image
	docker build -f packaging/Dockerfile -t traybridge .
