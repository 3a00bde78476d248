fn main() {
    kindling::web::run_page();
}
