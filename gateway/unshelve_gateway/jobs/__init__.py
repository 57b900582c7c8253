"""Durable jobs on DBOS: their state, their queues, and the runs that they wait for."""
