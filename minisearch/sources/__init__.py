"""Where do pages come from? A source lists items cheaply; workers turn them into pages."""
