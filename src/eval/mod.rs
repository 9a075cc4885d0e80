//! The evaluator: runs the typed tree on plain values. It is the language's meaning.
