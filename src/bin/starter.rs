fn main() {
    kindling::web::run_starter();
}
