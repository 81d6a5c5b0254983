"""Speakers and their recordings: the class file, enrolment, merging and the sample class."""
