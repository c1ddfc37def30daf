fn main() {
    // A new migration or script must be embedded even when no Rust file has changed.
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=web");
}
