"""Fetches a site politely and keeps it as one WARC file. `run.crawl_to_archive` is the way in."""
