//! The register bytecode.
