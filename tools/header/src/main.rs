use std::fs;

use prefabric_header::{csharp, python};

fn main() -> std::io::Result<()> {
    let header = prefabric_header::generate();
    fs::write(python::path(), python::generate(&header))?;
    for (path, text) in csharp::generate(&header) {
        fs::write(path, text)?;
    }
    fs::write(prefabric_header::path(), header)
}
