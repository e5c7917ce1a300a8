.PHONY: screenshots
screenshots: ## Take the manual's pictures of the inbox from the real product (needs chromium)
	go test ./e2e/inbox -count=1 -run '^TestScreenshots$$' -screenshots "$(CURDIR)/docs/images"
