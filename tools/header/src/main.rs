fn main() -> std::io::Result<()> {
    std::fs::write(prefabric_header::path(), prefabric_header::generate())
}
