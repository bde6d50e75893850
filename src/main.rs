fn main() -> std::process::ExitCode {
    emqx_policy::run_cli()
}
