<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ request.host | truncate(16, true, "…", 0) }}</ShortName>
  <Description>Search {{ request.host }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ url_for("static", filename="icon.svg", _external=true) }}</Image>
  <Url type="text/html" method="get" template="{{ request.root_url }}search?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="{{ url_for('pages.opensearch_suggestions', _external=true) }}?q={searchTerms}"/>
</OpenSearchDescription>
