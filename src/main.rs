fn main() -> std::process::ExitCode {
    pbem_arbiter::run()
}
