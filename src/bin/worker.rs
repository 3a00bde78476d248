fn main() {
    kindling::web::run_worker();
}
