use std::fs;

use prefabric_header::python;

fn main() -> std::io::Result<()> {
    let header = prefabric_header::generate();
    fs::write(python::path(), python::generate(&header))?;
    fs::write(prefabric_header::path(), header)
}
