fn main() {
    // A new migration must be embedded even when no Rust file has changed.
    println!("cargo:rerun-if-changed=migrations");
}
