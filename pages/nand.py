from dashboard.views.method_page import method_page
from dashboard.views.nand.view import VIEW

method_page("nand", VIEW)
