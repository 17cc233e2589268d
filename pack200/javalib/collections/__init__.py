"""The Java classes of lists, queues, sets and maps. `structures` holds their data."""
