"""Lectures: files of scenes, which are written, given and handed out."""
