fn main() -> std::process::ExitCode {
    hotloop::internal::main()
}
