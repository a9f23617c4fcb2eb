//! Modules from the file system.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use camshaft::ModuleLoader;

/// Takes a specifier as a path, relative to the file that imports it. A module's name is its canonical path.
#[derive(Clone, Copy, Default, Debug)]
pub struct FileLoader;

impl ModuleLoader for FileLoader {
    fn resolve(&mut self, specifier: &str, referrer: Option<&str>) -> Result<String, String> {
        if referrer.is_some() && !["./", "../", "/"].iter().any(|start| specifier.starts_with(start)) {
            return Err(format!(
                "Cannot find module '{specifier}': packages are not supported, and a path starts with ./, ../ or /"
            ));
        }
        let directory = referrer.and_then(|referrer| Path::new(referrer).parent()).unwrap_or(Path::new(""));
        fs::canonicalize(directory.join(specifier)).map(|path| path.display().to_string()).map_err(|error| {
            let importer = referrer.map(|referrer| format!(" imported from {referrer}")).unwrap_or_default();
            format!("Cannot find module '{specifier}'{importer}: {error}")
        })
    }

    fn load(&mut self, name: &str) -> Result<String, String> {
        crate::read_text(name).map_err(|error| format!("Cannot read module '{name}': {error}"))
    }

    fn url(&mut self, name: &str) -> String {
        name.bytes().fold(String::from("file://"), |mut url, byte| {
            if byte.is_ascii_alphanumeric() || b"/-._~@:+".contains(&byte) {
                url.push(byte.into());
            } else {
                _ = write!(url, "%{byte:02X}");
            }
            url
        })
    }
}
