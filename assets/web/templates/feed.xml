<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ game.name }}: {{ game.rules }}</title>
<id>{{ url }}</id>
<updated>{% if entries %}{{ entries[0].at }}{% else %}1970-01-01T00:00:00Z{% endif %}</updated>
<author><name>Turnpost</name></author>
<link href="{{ url }}"/>
<link rel="self" href="{{ url }}/feed.xml"/>
{% for entry in entries %}
<entry><title>{{ entry.headline }}</title><id>{{ url }}/turns/{{ entry.step }}#{{ entry.at }}</id><updated>{{ entry.at }}</updated><link href="{{ url }}/turns/{{ entry.step }}"/></entry>
{% endfor %}
</feed>
