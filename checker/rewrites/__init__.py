"""The rewrites, and the planner that picks those that pay. Importing this package does not import onnx."""

from .index import explanation, rewrite_ids, summary

__all__ = ["explanation", "rewrite_ids", "summary"]
